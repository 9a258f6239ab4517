"""Distils a multilingual model into the glossary from other languages to English."""
