import { workflowWith } from 'stepfold/temporal/workflow'

export const stepfold = workflowWith({ filters: { shout: (text) => `${text}!!` } })
