// The codecs of what comes from outside in more than one way: in an answer, in a saved run, or from a user's node.
import * as C from '../../value/codec.js'

export const RetryCodec = C.either(C.exactly(false), C.number(0))

export const WriteCodec = C.shape({ key: C.text, value: C.json }, { reset: C.flag })

export const FaultCodec = C.shape({ code: C.name, message: C.text }, { node: C.text, answerCode: C.text })

export const FailureCodec = C.shape(FaultCodec.required, { ...FaultCodec.optional, retry: RetryCodec })
