"""Finding datasets: words, glossary, index and ranking."""
