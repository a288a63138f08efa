"""Parts of replies that several tools share."""
