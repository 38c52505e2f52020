"""Seconds to the proven optimum, beside GA-EAX and LKH.

python -m tests.benchmarks.optimum --ga-eax PATH --lkh PATH [--cap 60] [INSTANCE ...]
"""

import argparse
from statistics import geometric_mean

from tests.benchmarks import peers
from tests.benchmarks.common import instance, instance_path, solve

INSTANCES = (
    *("att532", "u574", "rat575", "p654", "d657", "u724", "dsj1000", "u1060"),
    *("vm1084", "rl1304", "nrw1379", "fl1400", "d1655", "vm1748", "rl1889", "fl3795"),
)
SEEDS = range(1, 6)
MAJORITY = len(SEEDS) // 2 + 1


def median(timed, cap):
    """The median over the seeds. No run goes on once it can no longer change that."""
    times = []
    for seed in SEEDS:
        if sum(seconds >= cap for seconds, *_ in times) < MAJORITY:
            limit = sorted(times)[MAJORITY - 1][0] if len(times) >= MAJORITY else cap
            times.append(timed(seed, limit))
    return sorted(times)[MAJORITY - 1]


def ours(name, threads, cap):
    def timed(seed, limit):
        options = ("--seed", seed, "--threads", threads, "--seconds", limit)
        result, whole, _ = solve(instance_path(name), *options)
        return (result["seconds"] if result["stopped_by"] == "optimum" else cap), whole

    return median(timed, cap)


def peer(race, program, name, cap):
    optimum = instance(name).optimum

    def timed(seed, limit):
        seconds, best = race(program, name, optimum, seed, limit)
        return (seconds if best <= optimum else cap,)

    return median(timed, cap)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ga-eax", required=True)
    parser.add_argument("--lkh", required=True)
    parser.add_argument("--cap", type=float, default=60)
    parser.add_argument("names", nargs="*", default=INSTANCES)
    options = parser.parse_args()
    solve(instance_path("lin318"))
    print("instance   GA-EAX      LKH | 2 threads  (process)  lead | 1 thread  (process)  lead")
    leads = {2: [], 1: []}
    for name in options.names:
        eax = peer(peers.ga_eax, options.ga_eax, name, options.cap)
        # Only the faster peer counts, so LKH is stopped when it can no longer be that.
        lkh = peer(peers.lkh, options.lkh, name, eax)
        row = f"{name:9}{eax:8.2f} {f'{lkh:.2f}' if lkh < eax else 'slower':>8}"
        for threads, found in leads.items():
            seconds, whole = ours(name, threads, options.cap)
            found.append(min(eax, lkh) / seconds)
            row += f" | {seconds:8.3f} {whole:10.2f} {found[-1]:6.1f}"
        print(row, flush=True)
    print(f"Two threads: {geometric_mean(leads[2]):.1f} times as fast (goal 4)", end="; ")
    print(f"least lead {min(leads[2]):.1f} (goal 1)")
    print(f"One thread: {geometric_mean(leads[1]):.1f} times as fast (goal 2)")


if __name__ == "__main__":
    main()
