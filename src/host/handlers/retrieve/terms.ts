// The words by which passages are found.

/** MiniSearch favours a passage for each word of the query that it holds, so a question's filler would outvote its subject. */
const FILLER = new Set(
  'a an and are as at be by can do does for from how i in is it me my of on or s that the this to was we what when where which who why with you your'.split(
    ' ',
  ),
)

const UNSPACED = /([\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}ー]+)/u

/** Scripts that put no space between words are matched by pairs of characters. */
function pairs(run: string): string[] {
  const characters = [...run]
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second)
}

/** In lower case and without accents. */
export function extractTerms(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
  return (plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [])
    .flatMap((word) => word.split(UNSPACED).flatMap((part, index) => (index % 2 === 1 ? pairs(part) : [part])))
    .filter((term) => term !== '' && !FILLER.has(term))
    .map(singular)
}

/** Enough of English plurals that "refunds" finds "refund". */
const singular = (term: string): string =>
  term.length > 3 ? term.replace(/ies$/, 'y').replace(/(?<=[^su\d])s$/, '') : term
