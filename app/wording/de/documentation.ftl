pdf-too-long = Das PDF hat { $count } Seiten; dieser Server liest bis zu { $most }.
pdf-damaged = Das PDF ist beschädigt oder geschützt.
pdf-without-text = Das PDF enthält nur Bilder und keinen Text.
passages-have-some-words = Keine Stelle enthält alle Wörter; diese enthalten einige.
no-passage-has-words = Keine Stelle enthält „{ $words }“.
document-not-read = { $label } ließ sich nicht lesen. { $cause }
more-documents = { $count } weitere Dokumente wurden nicht gelesen.
no-documentation = Der Datensatz hat kein PDF, kein Erläuterungsblatt und keine beschrifteten Attribute.
