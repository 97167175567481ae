/** The `Content-Type` without its parameters, in lower case. */
export const getMediaType = (headers: Headers): string | undefined =>
  /^\s*([^\s/;]+\/[^\s;]+)/.exec(headers.get('content-type') ?? '')?.[1]?.toLowerCase()

export const getCharset = (headers: Headers): string | undefined =>
  /;\s*charset="?([^\s";]+)/i.exec(headers.get('content-type') ?? '')?.[1]

export const isJsonType = (type: string): boolean => /[/+]json$/.test(type)
