from System import Random

dice = Random()
print(dice.next())
print(dice.next(10))
print(dice.next(40, 50))
