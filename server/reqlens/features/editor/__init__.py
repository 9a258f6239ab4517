"""What an editor shows beside the text."""
