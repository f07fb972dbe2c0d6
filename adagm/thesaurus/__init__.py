"""Subjects from a user's own thesaurus: reading it, matching it, and learning from a catalogue."""
