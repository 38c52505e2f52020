"""Views and panels. They draw engine values and emit signals."""
