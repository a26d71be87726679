def test_value_at_reads_the_fit_backwards(start_on):
    user = start_on("poly:2", formula="x²", source={"x": {"low": -2, "high": 2}})
    user.type("value at", "y=2,25")
    assert user.texts("value") == ["f = 2.25 at\nx = −1.5\nx = 1.5"]
    rings = user.view(0, 1).picture.layers[-1]
    assert (rings.x.round(9).tolist(), rings.y.tolist()) == ([-1.5, 1.5], [2.25, 2.25])
    user.type("value at", "x = 2")
    assert user.texts("value")[0].startswith("f(2) = 4")
    user.type("value at", "y = 0")
    assert (user.find("value at").text(), user.texts("value")[0][:9]) == ("f(x) = 0", "f = 0 at\n")
