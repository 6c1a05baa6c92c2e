import json, math, sys  # Slow imports and set-up go here, and are paid for once.

def model(temperature, minutes):
    forms = 4e6 * math.exp(-6500 / temperature)
    decays = 2e10 * math.exp(-10500 / temperature)
    product = forms / (decays - forms) * (math.exp(-forms * minutes) - math.exp(-decays * minutes))
    return {"product": product}

for line in sys.stdin:
    print(json.dumps(model(**json.loads(line))), flush=True)
