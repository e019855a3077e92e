(title :selector "h1" :append " | Tea shop")
(prices :selector "td.price" :percent_off 15)
(insert_html :selector "body" :html "<script type='module' src='/basket.mjs'></script>")
