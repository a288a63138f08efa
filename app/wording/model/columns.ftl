meaning-lor-key = { area-kind } key, { lor-edition }; joins { $key }; its first two digits are the Bezirk
meaning-area-key = { area-kind }; joins { $key }
meaning-district = Bezirk; bezirk_id(…) of it joins bezirke.bezirk_id
