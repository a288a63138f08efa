own-coordinate-system = the file's own system
swapped-axes = { $system } with swapped axes
coordinate-system = { $system }
geometry-damaged =
    The geometry of { $count ->
        [one] 1 feature
       *[other] { $count } features
    } is damaged and was left out.
geojson-without-features = The GeoJSON has no list of features.
heights-left-out = Heights (z) were left out of the geometry.
source-says = says { $system }
source-says-nothing = names no coordinate system
coordinates-reread = The source { $said }; its coordinates lie in Berlin as { $reading }, and were read so.
axes-ambiguous = The coordinates fit Berlin with either axis first; "{ $east }" was taken as east.
coordinates-unknown = The coordinates fit no known system, so the geometry was left out.
rows-without-position =
    { $count ->
        [one] 1 row
       *[other] { $count } rows
    } without a position.
positions-far-away =
    { $count ->
        [one] 1 position
       *[other] { $count } positions
    } outside Berlin and Brandenburg, perhaps by mistake.
coordinates-repaired =
    In { $count ->
        [one] 1 row
       *[other] { $count } rows
    } the coordinates lack their decimal point or are swapped; lon and lat have them mended.
positions-from-columns = Positions come from "{ $x }" and "{ $y }", read as { $reading }.
