---
submission_1:
  :submitters:
  - :name: 'O''A'
    :sid: '007'
  - :name: "Zo\xEB \U0001F600 \u00e9"
    :email: z@example.edu
  :created_at: 2026-03-01 15:59:01.25 -08:00
