"""What one seat sees, is told and is asked, as a scene of plain data for a terminal or a browser to draw."""
