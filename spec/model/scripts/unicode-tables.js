// Prints Model/UnicodeTables.lean from the Unicode data of the Node that runs it. Lean has no such data of its own.
const POINTS = Array.from({ length: 0x110000 }, (_, point) => point)
const hex = (numbers) => numbers.map((number) => number.toString(16)).join(',')

function listRanges(pattern) {
  const has = (point) => point in POINTS && pattern.test(String.fromCodePoint(point))
  const firsts = POINTS.filter((point) => has(point) && !has(point - 1))
  const lasts = POINTS.filter((point) => has(point) && !has(point + 1))
  return firsts.map((first, index) => hex([first, lasts[index]]))
}

const listMappings = (convert) =>
  POINTS.flatMap((point) => {
    const converted = [...convert(String.fromCodePoint(point))].map((character) => character.codePointAt(0))
    return converted.length === 1 && converted[0] === point ? [] : [hex([point, ...converted])]
  })

const TABLES = {
  letters: listRanges(/\p{L}/u),
  marksAndDigits: listRanges(/[\p{M}\p{Nd}]/u),
  cased: listRanges(/\p{Cased}/u),
  caseIgnorable: listRanges(/\p{Case_Ignorable}/u),
  upper: listMappings((text) => text.toUpperCase()),
  lower: listMappings((text) => text.toLowerCase()),
}

console.log(`/-! Unicode ${process.versions.unicode}, printed by scripts/unicode-tables.js. Do not edit.
A row is a range \`first,last\` or a mapping \`from,to…\`, in hexadecimal. -/
namespace Stepfold.UnicodeTables`)
for (const [name, rows] of Object.entries(TABLES)) console.log(`\ndef ${name} := "${rows.join(' ')}"`)
