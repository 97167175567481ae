// Follows the references of a template through the type of the state, to find the paths that lead nowhere. It reads the
// grammar of spec/templates.md loosely: what it cannot follow it lets pass, and `load` checks.
import type { Json } from '../value/json.js'

/** The fields, and the names such as `answer` that hide them. */
interface Scope {
  readonly fields: unknown
  readonly locals: unknown
}

/** What a part of an expression gives, the text after it, and the paths in it that lead nowhere. */
type Parsed<Value = unknown, Rest extends string = string, Bad = unknown> = [Value, Rest, Bad]

type Blank = ' ' | '\t' | '\n' | '\r'
type Digit = '0' | '1' | '2' | '3' | '4' | '5' | '6' | '7' | '8' | '9'
type EndsName = Blank | '.' | '[' | ']' | '|' | '(' | ')' | ',' | '}'
type Trim<T extends string> = T extends `${Blank}${infer Rest}` ? Trim<Rest> : T

/** Text that is only known to be a string, such as one with a `${variable}` in it, ends the search. */
type IsLiteral<T extends string> = Record<never, never> extends Record<T, true> ? false : true

type ReadName<T extends string, Name extends string = ''> = T extends `${infer First}${infer Rest}`
  ? First extends EndsName
    ? [Name, T]
    : ReadName<Rest, `${Name}${First}`>
  : [Name, T]

/** The rest of a JSON string, after its opening quote. */
type ReadString<T extends string, Text extends string = ''> = T extends `${infer Part}"${infer Rest}`
  ? Part extends `${infer Before}\\${infer After}`
    ? After extends `${infer Escaped}${infer More}`
      ? ReadString<`${More}"${Rest}`, `${Text}${Before}${Escaped extends 'n' ? '\n' : Escaped}`>
      : ReadString<Rest, `${Text}${Before}"`>
    : [`${Text}${Part}`, Rest]
  : [string, '']

type IsOpen<Value> = unknown extends Value ? true : Json extends Value ? true : false

type MemberOf<Value, Key> = Value extends readonly (infer Item)[]
  ? Key extends number | `${number}`
    ? Item
    : never
  : Value extends object
    ? [keyof Value] extends [never]
      ? unknown
      : {
          [K in keyof Value]-?: `${Key & (string | number)}` extends `${K & (string | number)}` ? Value[K] : never
        }[keyof Value]
    : never

/** `never` if no value of that type has the member. A key that is computed is `unknown`. */
type Member<Value, Key> =
  IsOpen<Value> extends true
    ? unknown
    : unknown extends Key
      ? NonNullable<Value> extends readonly (infer Item)[]
        ? Item
        : NonNullable<Value> extends Readonly<Record<string, infer Inner>>
          ? Inner
          : unknown
      : MemberOf<Value, Key>

type Follow<Value, Path extends string> = Path extends `${infer Key}.${infer Rest}`
  ? Follow<Member<Value, Key>, Rest>
  : Member<Value, Path>

/** A later node may write these, or the caller give them, without a declaration. */
type Implied = `decision_${string}` | `error_${string}` | `__${string}` | 'item' | 'index'

type Field<In extends Scope, Name> = Name extends keyof In['fields']
  ? In['fields'][Name]
  : Name extends Implied
    ? unknown
    : Member<In['fields'], Name>

type Steps<Value, T extends string, In extends Scope, Path extends string, Bad> = [Value] extends [never]
  ? Steps<unknown, T, In, Path, Bad | Path>
  : T extends `.${infer After}`
    ? ReadName<After> extends [infer Key extends string, infer Rest extends string]
      ? Steps<Member<Value, Key>, Rest, In, `${Path}.${Key}`, Bad>
      : never
    : T extends `[${infer After}`
      ? Argument<Trim<After>, In> extends Parsed<infer Key, infer Rest, infer Inner>
        ? Trim<Rest> extends `]${infer Next}`
          ? Steps<Member<Value, Key>, Next, In, `${Path}[${Key extends string | number ? Key : '…'}]`, Bad | Inner>
          : Parsed<unknown, '', Bad>
        : never
      : Filters<Value, Trim<T>, In, Bad>

type Expression<T extends string, In extends Scope> = T extends `state${infer Rest extends `${'.' | '['}${string}`}`
  ? Rest extends `.${infer After}`
    ? ReadName<After> extends [infer Name extends string, infer Next extends string]
      ? Steps<Field<In, Name>, Next, In, Name, never>
      : never
    : Rest extends `["${infer Name}"]${infer Next}`
      ? Steps<Field<In, Name>, Next, In, Name, never>
      : Steps<unknown, Rest, In, 'state', never>
  : ReadName<T> extends [infer Name extends string, infer Rest extends string]
    ? Steps<Name extends keyof In['locals'] ? In['locals'][Name] : Field<In, Name>, Rest, In, Name, never>
    : never

/** Gives the value of a text or a number, and `unknown` for anything else. */
type Argument<T extends string, In extends Scope> = T extends `"${infer After}`
  ? ReadString<After> extends [infer Text, infer Rest extends string]
    ? Parsed<Text, Rest, never>
    : never
  : ReadName<T> extends [infer Word extends string, infer Rest extends string]
    ? Word extends `${'-' | Digit}${string}` | 'true' | 'false' | 'null' | ''
      ? Rest extends `.${infer Fraction}`
        ? Parsed<unknown, ReadName<Fraction>[1], never>
        : Parsed<Word extends `${infer N extends number}` ? N : unknown, Rest, never>
      : Expression<T, In> extends Parsed<unknown, infer Next, infer Bad>
        ? Parsed<unknown, Next, Bad>
        : never
    : never

/** Reads up to the closing parenthesis, and gives the first argument. */
type Arguments<T extends string, In extends Scope> =
  Argument<Trim<T>, In> extends Parsed<infer Value, infer Rest, infer Bad>
    ? Trim<Rest> extends `,${infer Next}`
      ? Arguments<Next, In> extends Parsed<unknown, infer After, infer Later>
        ? Parsed<Value, After, Bad | Later>
        : never
      : Parsed<Value, Trim<Rest> extends `)${infer Next}` ? Next : '', Bad>
    : never

type ItemOf<Value> = [NonNullable<Value>] extends [readonly (infer Item)[]] ? Item : unknown

type Filtered<Value, Name, First> = Name extends 'where' | 'sort' | 'unique' | 'reverse' | 'slice' | 'raw'
  ? Value
  : Name extends 'first' | 'last'
    ? ItemOf<Value>
    : Name extends 'chunk'
      ? Value[]
      : [Name, First] extends ['pluck', infer Path extends string]
        ? Follow<ItemOf<Value>, Path>[]
        : unknown

/** The paths that a filter's first argument names within the items of its list. */
type BadInFilter<Item, Name, First, In extends Scope> = First extends string
  ? Name extends 'each'
    ? BadInTemplate<First, In['fields'], Omit<In['locals'], 'item' | 'index'> & { item: Item; index: number }>
    : [Name, NonNullable<Item>] extends ['pluck' | 'where' | 'sort' | 'unique', object]
      ? [Follow<Item, First>] extends [never]
        ? First
        : never
      : never
  : never

type Filters<Value, T extends string, In extends Scope, Bad> = T extends `|${infer After}`
  ? ReadName<Trim<After>> extends [infer Name, infer Rest extends string]
    ? Trim<Rest> extends `(${infer Inside}`
      ? Arguments<Inside, In> extends Parsed<infer First, infer Next, infer Inner>
        ? Filters<
            Filtered<Value, Name, First>,
            Trim<Next>,
            In,
            Bad | Inner | BadInFilter<ItemOf<Value>, Name, First, In>
          >
        : never
      : Filters<Filtered<Value, Name, unknown>, Trim<Rest>, In, Bad>
    : never
  : Parsed<Value, T, Bad>

/** Only a letter or `_` opens a reference. A letter without case passes for plain text here. */
type Opens<T extends string> = T extends `${infer First}${string}`
  ? First extends '_'
    ? true
    : Lowercase<First> extends Uppercase<First>
      ? false
      : true
  : false

type Scan<T extends string, In extends Scope, Bad> = T extends `${infer Before}{{${infer After}`
  ? Before extends `${string}\\`
    ? Scan<After, In, Bad>
    : Opens<Trim<After>> extends true
      ? Expression<Trim<After>, In> extends Parsed<unknown, infer Rest, infer Inner>
        ? Scan<Rest, In, Bad | Inner>
        : Bad
      : Scan<`{${After}`, In, Bad>
  : Bad

/** The paths of a template that lead nowhere, or `never`. */
export type BadInTemplate<T extends string, Fields, Locals> = T extends unknown
  ? IsLiteral<T> extends true
    ? Scan<T, { fields: Fields; locals: Locals }, never>
    : never
  : never

/** The same for a path setting, such as `state_key`. */
export type BadInPath<T extends string, Fields> = BadInTemplate<`{{${T}}}`, Fields, unknown>
