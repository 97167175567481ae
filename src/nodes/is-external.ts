/** Whether a kind of request needs the outside. Timers and the cache are the host's own business. */
export const isExternal = (kind: string): boolean => kind !== 'timer' && kind !== 'cache'
