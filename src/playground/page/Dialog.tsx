import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Button } from './Button.js'

interface Props {
  readonly title: string
  readonly onClose: () => void
  /** Is given `close`, which also returns the focus to where it was. */
  readonly children: (close: () => void) => ComponentChildren
}

export function Dialog({ title, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => dialog.current?.showModal(), [])
  const close = (): void => dialog.current?.close()
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children(close)}
      <span class="dismiss">
        <Button icon="close" label="Close" look="quiet" onClick={close} />
      </span>
    </dialog>
  )
}
