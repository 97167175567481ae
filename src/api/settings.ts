// The codecs with which a node type describes its settings.
export {
  either,
  flag,
  help,
  integer,
  json,
  list,
  name,
  number,
  object,
  oneOf,
  record,
  shape,
  text,
} from '../value/codec.js'
