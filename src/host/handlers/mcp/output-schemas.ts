// Checks a tool's result against its `outputSchema`. The SDK's own validator knows only draft-07, while MCP's default is 2020-12.
import type {
  jsonSchemaValidator,
  JsonSchemaType,
  JsonSchemaValidator,
} from '@modelcontextprotocol/sdk/validation/types.js'
import { createValidator } from '../../../json-schema/compile.js'
import type { Json } from '../../../value/json.js'

/** The result as the server wrote it, to whose schema a large integer is a number. */
const withNumbers = (result: unknown): Json =>
  JSON.parse(JSON.stringify(result), (_, value: unknown) =>
    typeof value === 'string' && /^-?\d{16,}$/.test(value) ? Number(value) : value,
  ) as Json

export async function loadOutputValidator(): Promise<jsonSchemaValidator> {
  const { AjvJsonSchemaValidator } = await import('@modelcontextprotocol/sdk/validation/ajv')
  const draft7 = new AjvJsonSchemaValidator()
  return {
    getValidator<T>(schema: JsonSchemaType): JsonSchemaValidator<T> {
      const old = /draft-0\d/.test(schema.$schema ?? '') ? draft7.getValidator(schema) : undefined
      const validate = old ? (value: Json) => old(value).errorMessage : createValidator(schema as Json)
      return (result) => {
        const errorMessage = validate(result as Json) && validate(withNumbers(result))
        return errorMessage
          ? { valid: false, data: undefined, errorMessage }
          : { valid: true, data: result as T, errorMessage: undefined }
      }
    },
  }
}
