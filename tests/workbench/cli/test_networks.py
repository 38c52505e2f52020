from pathlib import Path


def test_a_table_is_learnt(command):
    Path("t.csv").write_text("x,y\n" + "".join(f"{n},{n * n}\n" for n in range(12)))
    assert "Held out" in command("solve t.csv --learn y --network hidden=2 --generations 1").out
    assert "no column z" in command("solve t.csv --learn z", status=2).err
