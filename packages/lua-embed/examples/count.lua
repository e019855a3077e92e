function reply(message)
  local count = #chat.words(message.text)
  return { author = "count", text = ("%s wrote %d words"):format(message.author, count) }
end
