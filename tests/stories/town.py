"""Where the stories about places happen."""


def off(north=0, east=0):
    """So many metres from home."""
    return 51.5 + north / 111_195, -0.1 + east / 69_221


HOME = off()
LIDL = off(east=1000)
MUSEUM = off(north=1300)  # 20 minutes on foot.
AIRPORT = off(north=-15_000)  # 30 minutes by car.


def build(geo_api):
    geo_api.add("Lidl", *LIDL, "shop=supermarket")
    geo_api.add("Museum", *MUSEUM, "tourism=museum")
    geo_api.add("Airport", *AIRPORT, "aeroway=aerodrome")
    geo_api.add("Bean There", *off(1300, 200))
    geo_api.add("Boots", *off(east=-300), "amenity=pharmacy")
