stepfold: 1
name: An invoice with tax
description: Adds up an order's lines, applies the tax rate of the customer's country, and mails the invoice.
state:
  customer: { type: object }
  lines:
    type: list
    # Arithmetic on a text gives null, so a price such as "19.99" is refused here.
    schema:
      items:
        required: [title, price, qty]
        properties: { price: { type: number }, qty: { type: integer } }
  rates: { type: object, default: { DE: 0.19, FR: 0.2 } }
  net: { type: number }
  tax: { type: number }
  receipt: { type: object }
inputs: [customer, lines]
nodes:
  - id: add_up
    type: set_state
    key: net
    value: '{{lines | each("{{item.price | times(item.qty)}}") | sum | round(2)}}'
    next: add_tax

  - id: add_tax
    type: set_state
    key: tax
    value: '{{net | times(rates[customer.country] | default(0)) | round(2)}}'
    next: send

  - id: send
    type: email
    to: '{{customer.email}}'
    subject: Your invoice
    body: |
      {{lines | each("{{item.qty}} x {{item.title}} at {{item.price}}") | join("\n")}}
      Net {{net}}, tax {{tax}}.{{customer.prepaid | if(" Nothing is left to pay.")}}
    output_key: receipt
    next: done

  - id: done
    type: stop
    reply: 'Invoiced {{net | plus(tax) | round(2)}}, of which {{tax}} is tax.'
