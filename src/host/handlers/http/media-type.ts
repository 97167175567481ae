/** The `Content-Type` without its parameters, in lower case. */
export const mediaTypeOf = (headers: Headers): string | undefined =>
  /^\s*([^\s/;]+\/[^\s;]+)/.exec(headers.get('content-type') ?? '')?.[1]?.toLowerCase()

export const charsetOf = (headers: Headers): string | undefined =>
  /;\s*charset="?([^\s";]+)/i.exec(headers.get('content-type') ?? '')?.[1]

export const isJsonType = (type: string): boolean => /[/+]json$/.test(type)
