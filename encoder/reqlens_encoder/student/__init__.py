"""The shipped kind of encoder: a table of word vectors under a few layers of self-attention."""
