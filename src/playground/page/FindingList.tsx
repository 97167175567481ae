import type { VNode } from 'preact'
import type { PlacedFinding } from '../model/analysis.js'
import { Icon } from './Icon.js'

const MOST_LISTED = 200

interface Props {
  readonly findings: readonly PlacedFinding[]
  readonly onChoose: (finding: PlacedFinding) => void
}

export const FindingList = ({ findings, onChoose }: Props): VNode => (
  <ul class="list">
    {findings.slice(0, MOST_LISTED).map((finding, index) => {
      const { severity, message, code, node, line, workflow } = finding
      const where = [workflow, node, line && `line ${line}`].filter(Boolean).join(' · ')
      return (
        <li key={index}>
          <button type="button" class={`item ${severity}`} onClick={() => onChoose(finding)}>
            <Icon name={severity} />
            <span>
              <span class="unseen">{severity}: </span>
              {message}
              <small>
                <code>{code}</code> {where}
              </small>
            </span>
          </button>
        </li>
      )
    })}
    {findings.length > MOST_LISTED && <li class="empty">And {findings.length - MOST_LISTED} more.</li>}
  </ul>
)
