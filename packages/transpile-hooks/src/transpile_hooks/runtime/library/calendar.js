// Days of the proleptic Gregorian calendar and their ordinals, for `datetime` and `time`.

// Counting years from March puts the leap day last.
function $ordinalOf(year, month, day) {
  const years = month < 3 ? year - 1 : year;
  const months = month < 3 ? month + 9 : month - 3;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + Math.floor((153 * months + 2) / 5) + day - 306;
}

// The year, month and day.
function $civilOf(ordinal) {
  let year = Math.floor(((ordinal + 307) * 400) / 146097);
  let days = ordinal - $ordinalOf(year, 3, 1);
  if (days < 0) days = ordinal - $ordinalOf(--year, 3, 1);
  const months = ((5 * days + 2) / 153) | 0;
  const day = (days - (((153 * months + 2) / 5) | 0) + 1) | 0;
  return months < 10 ? $tuple3(year, months + 3, day) : $tuple3(year + 1, months - 9, day);
}

// Null unless all are ints of 32 bits, whose sum is exact.
function $wholeSeconds(weeks, days, hours, minutes, seconds) {
  const fits = (x) => typeof x === "number" && (x | 0) === x;
  if (!(fits(weeks) && fits(days) && fits(hours) && fits(minutes) && fits(seconds))) return null;
  return (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60 + seconds;
}
