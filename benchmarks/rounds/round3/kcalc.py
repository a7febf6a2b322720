APT = ["kcalc"]


def prepare(place):
    """The tasks begin with an empty calculator."""


def settings(place):
    return set(place.read(place.home / ".config/kcalcrc").splitlines())


def precision(place):
    return {"fixed=true", "fixedprecision=3", "beep=false"} <= settings(place)


def constant(place):
    return {"CalculatorMode=science", "nameConstant0=VAT", "valueConstant0=1.2"} <= settings(place)
