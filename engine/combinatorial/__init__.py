"""Problems of choosing and arranging, other than tours."""
