"""What a language model needs in order to judge links, in as few words as will do."""
