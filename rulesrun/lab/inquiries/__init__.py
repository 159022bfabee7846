"""Questions that take several studies, each chosen by what the last one showed."""
