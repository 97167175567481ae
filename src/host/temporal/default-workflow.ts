// The module that a worker bundles unless it is given another.
import { workflowWith } from './workflow.js'

export const stepfold = workflowWith()
