"""What reqlens answers, as plain data. The editor, the terminal and the report all call these."""
