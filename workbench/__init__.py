"""The application: the window, its worker thread and the command line."""
