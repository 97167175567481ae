import { effect, signal } from '@preact/signals'
import type { VNode } from 'preact'
import { storePreference, openStorage } from '../state/storage.js'
import { Button } from './Button.js'

const KEY = 'stepfold:theme'
const system = matchMedia('(prefers-color-scheme: dark)')
const isDark = (chosen = openStorage('localStorage').getItem(KEY)): boolean =>
  chosen ? chosen === 'dark' : system.matches

/** The system's choice holds until the user makes one. */
const dark = signal(isDark())
system.addEventListener('change', () => (dark.value = isDark()))
effect(() => void (document.documentElement.dataset['theme'] = dark.value ? 'dark' : 'light'))

export function ThemeSwitch(): VNode {
  const other = dark.value ? 'light' : 'dark'
  function flip(): void {
    storePreference(openStorage('localStorage'), KEY, other)
    dark.value = !dark.value
  }
  return <Button icon={dark.value ? 'sun' : 'moon'} look="quiet" label={`Use the ${other} theme`} onClick={flip} />
}
