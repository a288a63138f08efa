portal-not-ckan = The portal's answer is not that of a CKAN catalogue.
nearest-datasets = The nearest ids are { $ids }.
search-for-dataset = Find its id with search_berlin_datasets.
dataset-not-in-copy = "{ $id }" is not in this server's copy of the catalogue, and the portal could not be asked whether it is new. { $cause }
no-such-dataset = There is no dataset "{ $id }".
