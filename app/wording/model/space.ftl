several-places = "{ $name }" can be several places: { $places }. Ask the user which, unless that is clear, and use its name as written here.
