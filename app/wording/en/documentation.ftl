pdf-too-long = The PDF has { $count } pages, and this server reads up to { $most }.
pdf-damaged = The PDF is damaged or protected.
pdf-without-text = The PDF has only pictures, and no text.
passages-have-some-words = No passage has all of the words; these have some.
no-passage-has-words = No passage has "{ $words }".
document-not-read = { $label } could not be read. { $cause }
more-documents = { $count } more documents were not read.
no-documentation = The dataset has no PDF, legend sheet or labelled attributes.
