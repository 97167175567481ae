import type { ComponentChildren, VNode } from 'preact'
import { Icon, type IconName } from './Icon.js'

interface Props {
  readonly icon?: IconName
  /** The name of a button that shows only its icon, or a fuller name than its text. */
  readonly label?: string
  /** Shown on hovering. Default: `label`. */
  readonly hint?: string
  readonly look?: 'primary' | 'quiet' | 'danger'
  readonly disabled?: boolean
  /** Each click of a double click counts, as does a held key. */
  readonly repeats?: boolean
  /** Without it, the button submits its form. */
  readonly onClick?: () => void
  readonly children?: ComponentChildren
}

/** A disabled one keeps the focus, so that the keyboard is not thrown back to the top of the page. */
export const Button = ({ icon, label, hint = label, look, disabled, repeats, onClick, children }: Props): VNode => (
  <button
    type={onClick ? 'button' : 'submit'}
    class={`button ${look ?? ''} ${children ? '' : 'square'}`}
    aria-label={label}
    title={hint}
    aria-disabled={disabled}
    data-repeats={repeats}
    onClick={(event) => (disabled ? event.preventDefault() : onClick?.())}
  >
    {icon && <Icon name={icon} />}
    {children && <span>{children}</span>}
  </button>
)
