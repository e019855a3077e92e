for _, cell in ipairs(HTML.select(page, config.selector)) do
  local cents = math.tointeger(tonumber(HTML.strip_tags(cell)))
  HTML.replace_content(cell, HTML.create_text(shop.price(cents, config.percent_off)))
end
