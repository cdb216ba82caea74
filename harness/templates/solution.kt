fun main() {
    val n = readln().trim().toLong()
    println(n)
}
