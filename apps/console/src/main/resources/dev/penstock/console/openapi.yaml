paths:
  /:
    get:
      tags: [Console]
      operationId: getConsole
      summary: The web console.
      security: []
      responses:
        "200":
          description: The console's page.
          content:
            text/html: {}
  /console/{file}:
    get:
      tags: [Console]
      operationId: getConsoleFile
      summary: A script, style sheet or image of the console. Their names may change.
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The file.
        default:
          $ref: "#/components/responses/Problem"
