no-passage-has-words = No passage has "{ $words }". The text is German; call again without find to read all of it.
document-not-read = { $label } could not be read. { $cause } URL: { $url }
more-documents = { $count } more documents were not read; ask for one by its resource_id: { $ids }.
no-documentation = The dataset has no PDF, legend sheet or labelled attributes. get_dataset_details has its description.
