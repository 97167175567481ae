import type { ComponentChildren, VNode } from 'preact'
import { useErrorBoundary } from 'preact/hooks'
import { messageOf } from '../../value/fault.js'
import { Button } from './Button.js'

/** Contains an error in one pane, so that the others, and Save, still work. */
export function ErrorBoundary({ children }: { readonly children: ComponentChildren }): VNode {
  const [thrown, retry] = useErrorBoundary((error) => console.error(error)) as [unknown, () => void]
  if (!thrown) return <>{children}</>
  return (
    <p class="empty" role="alert">
      This cannot be shown: {messageOf(thrown)} <Button onClick={retry}>Try again</Button>
    </p>
  )
}
