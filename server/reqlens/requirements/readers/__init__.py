"""One module for each format. Those that `formats.READERS` names have a `read(file)`."""
