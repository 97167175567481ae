// A text that a regular expression matches. It is a guess: look-arounds and back references are not understood.

const TOKEN =
  /\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?<?[:=!]|\?<\w+>)?|\{\d+,?\d*\}\??|[*+?]\??|./gsu
const ALPHABET = [...'aA1 _-.@:/', ...Array.from({ length: 95 }, (_, code) => String.fromCharCode(code + 32)), '\n']
const LONGEST = 10_000

function characterOf(token: string): string {
  if (/^(?:[$^]|\\[bB])$/.test(token)) return ''
  if (!/^[.[\\]/.test(token)) return token
  try {
    const pattern = new RegExp(token, 'u')
    return ALPHABET.find((character) => pattern.test(character)) ?? ''
  } catch {
    return token.slice(-1)
  }
}

export function textMatching(pattern: string): string {
  const tokens = (pattern.match(TOKEN) ?? []).reverse()
  function group(): string {
    const alternatives: string[][] = []
    let pieces: string[] = []
    for (let token; (token = tokens.pop()) !== undefined && token !== ')';) {
      if (token === '|') {
        alternatives.push(pieces)
        pieces = []
      } else if (/^(?:[*+?]|\{\d)/.test(token)) {
        const piece = pieces.pop() ?? ''
        const times = token.startsWith('{') ? parseInt(token.slice(1)) : Number(token.startsWith('+'))
        pieces.push(piece.repeat(Math.min(times, LONGEST / (piece.length || 1))))
      } else if (token.startsWith('(')) {
        const inner = group()
        pieces.push(/[=!]$/.test(token) ? '' : inner)
      } else pieces.push(characterOf(token))
    }
    return (alternatives[0] ?? pieces).join('')
  }
  return group()
}
