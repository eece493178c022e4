existingSecret: tunery
